"""The seven examples that every lesson uses."""

X = [0.5, 1, 1.5, 2, 2.3, 2.5, 3]
Y = [2.15, 1.15, 2.95, 2.45, 5.5, 4.15, 3.65]
SOURCE = f"import numpy as np\n\nx_train = np.array({X})\ny_train = np.array({Y})"
