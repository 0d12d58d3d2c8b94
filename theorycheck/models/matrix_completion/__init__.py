"""Low-rank matrix completion by gradient descent on a factor."""
