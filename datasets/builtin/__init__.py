"""Data that ship with Shrinklab, and the simulator."""
