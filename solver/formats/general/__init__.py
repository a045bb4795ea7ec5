"""The CSV and JSON exports of strategies of general games."""
