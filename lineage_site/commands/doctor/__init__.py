"""`headwater doctor`. It changes nothing, and contacts only the addresses that the set-up names."""
