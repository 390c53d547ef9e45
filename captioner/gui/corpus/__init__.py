"""The Corpus page: build, verify, split and fine-tune."""
