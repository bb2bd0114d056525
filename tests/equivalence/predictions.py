"""Out-of-fold predictions of real models on the data sets that scikit-learn bundles."""

from functools import cache

import numpy as np
from sklearn import datasets
from sklearn.cluster import KMeans
from sklearn.linear_model import Ridge
from sklearn.model_selection import cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier


@cache
def load(name):
    return getattr(datasets, f"load_{name}")(return_X_y=True)


@cache
def class_probabilities(name):
    """The classes of "breast_cancer", "iris", "wine" or "digits", and a column of probabilities for each."""
    features, y_true = load(name)
    # The smoothing keeps naive Bayes from rounding its probabilities to exactly 0 and 1.
    model = GaussianNB(var_smoothing=0.1)
    return y_true, cross_val_predict(model, features, y_true, cv=3, method="predict_proba")


@cache
def digit_properties():
    """Whether each digit is even, above four, prime and drawn with a loop, and the probability of each."""
    features, digits = load("digits")
    properties = [[0, 2, 4, 6, 8], [5, 6, 7, 8, 9], [2, 3, 5, 7], [0, 6, 8, 9]]
    y_true = np.column_stack([np.isin(digits, members) for members in properties]).astype(int)
    columns = cross_val_predict(KNeighborsClassifier(15), features, y_true, cv=3, method="predict_proba")
    return y_true, np.column_stack([column[:, 1] for column in columns])


@cache
def regressed(name):
    """The targets of "diabetes" (one output) or "linnerud" (three), and a ridge regression's predictions."""
    features, y_true = load(name)
    return y_true, cross_val_predict(Ridge(0.1), features, y_true, cv=5)


@cache
def clustered(name):
    """The features and classes of "iris", "wine" or "digits", and the clusters that k-means finds."""
    features, y_true = load(name)
    return features, y_true, KMeans(y_true.max() + 1, n_init=1, random_state=0).fit_predict(features)
