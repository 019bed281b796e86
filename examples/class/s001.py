def predict(x, w, b):
    return w * x + b


def absolute_error(y_hat, y):
    return abs(y_hat - y)


def total_absolute_error(y_hat, y):
    total = 0
    for i in range(len(y)):
        total += absolute_error(y_hat[i], y[i])
    return total


def mean_absolute_error(y_hat, y):
    return total_absolute_error(y_hat, y) / len(y)


def cost(x, y, w, b):
    return mean_absolute_error(predict(x, w, b), y)
