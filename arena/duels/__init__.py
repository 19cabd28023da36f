"""Codemakers, and duels between strategies: playing them, and who leads."""
