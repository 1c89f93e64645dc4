"""Downloading, checking and installing speech models."""
