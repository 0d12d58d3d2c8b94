r"""Gradient descent on least squares

After Samuel Vaiter, *Gradient descent on Ordinary Least Squares* (2023).

On a quadratic, gradient descent is a linear recursion, so its whole behaviour can be read off the
eigenvalues of one matrix. This lecture does that: it solves the recursion, finds the best step,
and shows what is left of convergence when the problem is singular.
"""

contents = ["setup", "closed_form", "step_size", "norm_rates", "value_rates", "errata", "puzzle"]
