"""Kernels that factor and solve the interior point's Newton system."""
