"""What a ladder hands back: its results, and which of its files hold one game."""
