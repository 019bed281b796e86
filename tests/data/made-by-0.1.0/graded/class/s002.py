import numpy as np

x_train = np.array([0.5, 1, 1.5, 2, 2.3, 2.5, 3])
y_train = np.array([2.15, 1.15, 2.95, 2.45, 5.5, 4.15, 3.65])

def predict(x, w, b):
    """Return the height at x of the line with slope w and intercept b."""
    return w * x + b

def absolute_error(y_hat, y):
    return y_hat - y

def total_absolute_error(y_hat, y):
    """Return the sum of the absolute errors. y_hat and y are arrays of equal length."""
    return np.sum(np.abs(y_hat - y))

def mean_absolute_error(y_hat, y):
    """Return the average absolute error. y_hat and y are arrays of equal length."""
    return total_absolute_error(y_hat, y) / np.size(y)

def cost(x, y, w, b):
    """Return J(w, b): the mean absolute error of the line w, b on the examples x, y."""
    y_hat = np.array([predict(x_i, w, b) for x_i in x])
    return mean_absolute_error(y_hat, y)
