"""The CSV and JSON exports of poker strategies."""
