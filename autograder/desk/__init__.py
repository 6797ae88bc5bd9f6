"""The marking desk: one question across the class, and the doubts that hold marks back."""

from pathlib import Path

STATIC = Path(__file__).parent / "static"
