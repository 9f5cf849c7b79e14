"""`headwater consume`: from the topics of OpenLineage's Kafka transport to the webhooks."""
