"""`headwater import`: finds files, reads each with its format's reader, and sends the events."""
