"""Arena's games inside other frameworks. Gymnasium's environment is `arena.gym`."""
