"""Secret sharing on MPyC."""
