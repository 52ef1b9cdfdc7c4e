"""The kernels for a quadratic loss: squared error, and the inner step of every other loss."""
