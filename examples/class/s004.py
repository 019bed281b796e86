def predict(x, w, b):
    return w * x + b


def absolute_error(y_hat, y):
    error = y - y_hat
    return error


def total_absolute_error(y_hat, y):
    total = 0
    for i in range(len(y)):
        total += absolute_error(y_hat[i], y[i])
    return total


def mean_absolute_error(y_hat, y):
    return round(total_absolute_error(y_hat, y) / len(y), 2)


def cost(x, y, w, b):
    return mean_absolute_error(predict(x, w, b), y)
