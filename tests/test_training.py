"""Trainer against ``model.fit``, and the isolation of one fit from another."""

import pickle
import random
from functools import partial

import keras
import numpy as np
import pytest

from helpers.training import Trainer

rng = np.random.default_rng(0)
X = rng.normal(size=(45, 3, 2)).astype("float32")  # 45 rows: the last batch is short
Y = X[:, -1, :1] * 0.5


def build_lstm(dropout=0.0):
    model = keras.Sequential(
        [
            keras.Input((3, 2)),
            keras.layers.LSTM(4, kernel_regularizer=keras.regularizers.L2(0.01)),
            keras.layers.Dropout(dropout),
            keras.layers.Dense(1),
        ]
    )
    model.compile(keras.optimizers.Adam(0.01), "mse")
    return model


def build_classifier():
    inputs = [keras.Input((2,)), keras.Input((2,))]
    features = keras.layers.Concatenate()(inputs)
    model = keras.Model(inputs, keras.layers.Dense(1, activation="sigmoid")(features))
    model.compile(keras.optimizers.Adam(0.05), "binary_crossentropy")
    return model


@pytest.fixture(scope="module")
def trainer():
    return Trainer(partial(build_lstm, dropout=0.3), batch_size=8)


def assert_same_weights(actual_model, expected_model, atol=0):
    weight_pairs = zip(actual_model.get_weights(), expected_model.get_weights(), strict=True)
    for actual, expected in weight_pairs:
        np.testing.assert_allclose(actual, expected, atol=atol, rtol=0)


def fit_with_keras(build_model, x, y, **options):
    """Train by ``model.fit`` from seed 1, and return the model and its history."""
    random.seed(1)
    model = build_model()
    return model, model.fit(x, y, shuffle=False, verbose=0, **options).history


@pytest.mark.parametrize("xla", [True, False])
def test_fit_matches_the_weights_and_losses_of_keras(xla):
    validation = X[:9] + 1, Y[:9]
    expected_model, expected_history = fit_with_keras(
        build_lstm, X, Y, batch_size=8, epochs=5, validation_data=validation
    )
    trainer = Trainer(build_lstm, 8, xla)
    actual = trainer.fit(X, Y, epochs=5, seed=1, shuffle=False, validation=validation)
    assert_same_weights(actual.model, expected_model, atol=1e-5)
    np.testing.assert_allclose(actual.history["loss"], expected_history["loss"], rtol=1e-4)
    np.testing.assert_allclose(actual.history["val_loss"], expected_history["val_loss"], rtol=1e-4)
    np.testing.assert_allclose(actual.predict(X), expected_model(X), atol=1e-5)


def test_fit_matches_keras_with_class_weights_multiple_inputs_and_multiple_chunks():
    x = list(rng.normal(size=(2, 1100, 2)).astype("float32"))
    y = (x[0][:, :1] > 1).astype("float32")
    options = {"epochs": 2, "class_weight": {0: 1.0, 1: 6.0}}
    expected_model, _ = fit_with_keras(build_classifier, x, y, batch_size=48, **options)
    actual = Trainer(build_classifier, 48).fit(x, y, seed=1, shuffle=False, **options)
    assert_same_weights(actual.model, expected_model, atol=1e-4)


def test_fit_shares_no_state_with_other_fits(trainer):
    first_fit = trainer.fit(X, Y, epochs=3, seed=5)
    expected_outputs = first_fit.predict(X)
    second_fit = trainer.fit(X[:20] * 9, -Y[:20], epochs=4, seed=6)
    keras.utils.set_random_seed(99)
    assert_same_weights(trainer.fit(X, Y, epochs=3, seed=5).model, first_fit.model)
    np.testing.assert_array_equal(first_fit.predict(X), expected_outputs)
    assert not np.allclose(second_fit.predict(X), expected_outputs)


def test_fit_does_not_retrace_for_a_new_seed_or_row_count(trainer):
    fits = [
        trainer.fit(X[:row_count], Y[:row_count], epochs=1, seed=row_count)
        for row_count in (9, 30, 45)
    ]
    assert trainer._compiled._train_function.experimental_get_tracing_count() == 1
    assert len({fit.history["loss"][1] for fit in fits}) == 3


def test_early_stopping_restores_the_best_weights(trainer):
    actual = trainer.fit(X, Y, epochs=50, seed=0, validation=(X, -Y), patience=3)
    best_epoch = actual.history["val_loss"].idxmin()
    assert len(actual.history) == best_epoch + 3
    assert_same_weights(actual.model, trainer.fit(X, Y, epochs=best_epoch, seed=0).model)


def test_trainer_fits_identically_after_a_pickle_round_trip(trainer):
    expected = trainer.fit(X, Y, epochs=2, seed=3)
    actual = pickle.loads(pickle.dumps(trainer)).fit(X, Y, epochs=2, seed=3)
    assert_same_weights(actual.model, expected.model)


@pytest.mark.parametrize(
    ("x", "y", "expected_message"),
    [
        (X[:5], Y, "5 input rows and 45 targets"),
        (X[:0], Y[:0], "0 input rows and 0 targets"),
        (X * np.nan, Y, "x has 270 missing"),
        (X, Y * np.inf, "y has 45 missing or infinite"),
    ],
)
def test_fit_rejects_invalid_data(trainer, x, y, expected_message):
    with pytest.raises(ValueError, match=expected_message):
        trainer.fit(x, y, epochs=1, seed=0)


def test_fit_raises_if_the_loss_overflows(trainer):
    with pytest.raises(FloatingPointError, match=r"loss became \w+ in epoch 1"):
        trainer.fit(X, Y * 1e30, epochs=1, seed=0)


def test_trainer_rejects_layers_with_batch_statistics():
    model = keras.Sequential([keras.Input((2,)), keras.layers.BatchNormalization()])
    with pytest.raises(ValueError, match="whole batch"):
        Trainer(lambda: model)


def test_trainer_rejects_a_backend_other_than_tensorflow(monkeypatch):
    monkeypatch.setattr(keras.backend, "backend", lambda: "torch")
    with pytest.raises(RuntimeError, match=r"'torch'.*KERAS_BACKEND=tensorflow"):
        Trainer(build_lstm)


@pytest.mark.parametrize("is_frozen", [True, False])
def test_fit_starts_from_pretrained_weights_and_updates_them_unless_frozen(is_frozen):
    def build_model(trainable):
        hidden_layer = keras.layers.Dense(3, name="shared", trainable=trainable)
        model = keras.Sequential([keras.Input((2,)), hidden_layer, keras.layers.Dense(1)])
        model.compile("adam", "mse")
        return model

    pretrained_layer = build_model(trainable=True).get_layer("shared")
    trainer = Trainer(partial(build_model, trainable=not is_frozen), xla=False)
    fit = trainer.fit(X[:, 0], Y, epochs=1, seed=0, pretrained=[pretrained_layer])
    actual_kernel = fit.model.get_layer("shared").get_weights()[0]
    max_change = np.abs(actual_kernel - pretrained_layer.get_weights()[0]).max()
    if is_frozen:
        assert max_change == 0
    else:
        assert 0 < max_change < 0.01


def test_fit_is_independent_of_the_global_random_state(trainer):
    def build_after_random_draw():
        random.random()  # as a Dask worker's thread may do at any time
        return build_lstm(dropout=0.3)

    expected = trainer.fit(X, Y, epochs=1, seed=1)
    actual = Trainer(build_after_random_draw, 8).fit(X, Y, epochs=1, seed=1)
    assert_same_weights(actual.model, expected.model)
