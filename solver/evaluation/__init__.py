"""Certificates, best responses and matches."""
