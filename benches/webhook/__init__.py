"""Measures the webhook beside its peers, on loopback. `benches/run` builds what it needs and starts it."""
