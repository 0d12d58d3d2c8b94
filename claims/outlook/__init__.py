r"""Outlook: beyond least squares

After the last slide of Samuel Vaiter, *Gradient descent on Ordinary Least Squares* (2023).

The lecture closes with three questions. Are there faster methods? What survives when $f$ is not
quadratic, or not even convex? And how fast could any method be? The slide answers in a line each.
Here are the standard theorems behind those lines, in our own formulation.
"""

contents = ["convex", "acceleration", "nonconvex", "conjugate_gradients", "lower_bound"]
