"""FusedLSTM against Keras's LSTM, on random shapes and sequence lengths."""

from functools import partial

import keras
import numpy as np
import pytest
import tensorflow as tf

from helpers.recurrent import FusedLSTM
from helpers.training import Trainer

pytestmark = pytest.mark.filterwarnings("ignore:.*does not support masking")

Bidirectional = keras.layers.Bidirectional
# Layer factories, by whether their settings run on the fused kernel or on Keras's loop.
FUSED_CASES = {
    "last output": lambda lstm, units: lstm(units),
    "backwards, with states": lambda lstm, units: lstm(units, go_backwards=True, return_state=True),
    "bidirectional": lambda lstm, units: Bidirectional(lstm(units)),
    "all outputs": lambda lstm, units: Bidirectional(lstm(units, return_sequences=True)),
}
FALLBACK_CASES = {
    "padding repeats the last output": lambda lstm, units: lstm(units, return_sequences=True),
    "relu activation": lambda lstm, units: lstm(units, activation="relu"),
    "no bias": lambda lstm, units: lstm(units, use_bias=False),
    "dropout": lambda lstm, units: lstm(units, dropout=0.5, seed=1),
}
ALL_CASES = FUSED_CASES | FALLBACK_CASES
TOKEN_IDS = np.array([[1, 2, 3, 4], [5, 6, 0, 0], [7, 0, 0, 0]])


def make_padded_batch(rng, input_width):
    step_count = rng.integers(1, 8)
    lengths = np.array([0, step_count, *rng.integers(1, step_count + 1, 3)])
    x = 3 * rng.normal(size=(len(lengths), step_count, input_width)).astype("float32")
    return tf.constant(x), tf.constant(np.arange(step_count) < lengths[:, None])


def compute_outputs_and_gradients(layer, x, mask, initial_state):
    with tf.GradientTape() as tape:
        tape.watch(x)
        outputs = layer(x, initial_state=initial_state, mask=mask, training=True)
        outputs = keras.tree.flatten(outputs)
        loss = sum(tf.reduce_sum(tf.sin(output + 1)) for output in outputs)
    return [*outputs, *tape.gradient(loss, [x, *layer.trainable_variables])]


def build_model(lstm_class=FusedLSTM):
    token_ids = keras.Input((4,), dtype="int32")
    embeddings = keras.layers.Embedding(9, 5)(token_ids)
    states = Bidirectional(lstm_class(3))(embeddings, mask=token_ids > 0)
    model = keras.Model(token_ids, keras.layers.Dense(1)(states))
    model.compile("adam", "mse")
    return model


@pytest.mark.parametrize("input_width", [3, 30])  # below and above the gate width, 4 × units
@pytest.mark.parametrize(("seed", "case_name"), list(enumerate(ALL_CASES)))
def test_fused_lstm_matches_the_outputs_and_gradients_of_keras(seed, case_name, input_width):
    rng = np.random.default_rng([seed, input_width])
    x, mask = make_padded_batch(rng, input_width)
    make_layer, unit_count = ALL_CASES[case_name], int(rng.integers(1, 6))
    keras_layer = make_layer(keras.layers.LSTM, unit_count)
    fused_layer = make_layer(FusedLSTM, unit_count)
    keras_layer.build(x.shape)
    fused_layer.build(x.shape)
    keras_layer.set_weights([rng.normal(0, 0.3, weights.shape) for weights in keras_layer.weights])
    fused_layer.set_weights(keras_layer.get_weights())
    state_count = 4 if isinstance(keras_layer, Bidirectional) else 2
    initial_state = list(tf.constant(rng.normal(size=(state_count, len(x), unit_count)), "float32"))
    actual_tensors = compute_outputs_and_gradients(fused_layer, x, mask, initial_state)
    expected_tensors = compute_outputs_and_gradients(keras_layer, x, mask, initial_state)
    for actual, expected in zip(actual_tensors, expected_tensors, strict=True):
        np.testing.assert_allclose(actual, expected, rtol=1e-3, atol=1e-4)

    traced_call = tf.function(lambda: fused_layer(x, mask=mask), autograph=False)
    operations = traced_call.get_concrete_function().graph.get_operations()
    has_fused_kernel = any(operation.type == "BlockLSTM" for operation in operations)
    assert has_fused_kernel == (case_name in FUSED_CASES)


def test_fused_lstm_does_not_clip_the_cell_state():
    x, mask = tf.ones((1, 20, 1)), tf.ones((1, 20), "bool")
    layer = FusedLSTM(1, return_state=True)
    layer.build(x.shape)
    layer.set_weights([np.zeros((1, 4)), np.zeros((1, 4)), np.full(4, 50)])  # all gates saturate
    assert layer(x, mask=mask)[2].numpy().item() == pytest.approx(20)


def test_fused_lstm_rejects_left_padding():
    trainer = Trainer(build_model, xla=False)
    with pytest.raises(tf.errors.InvalidArgumentError, match="right-padded mask"):
        trainer.fit(TOKEN_IDS[:, ::-1], np.ones(3), epochs=1, seed=0)


def test_fused_lstm_rejects_an_empty_batch_without_updating_weights():
    model = build_model()
    initial_weights = model.get_weights()
    with pytest.raises(tf.errors.InvalidArgumentError, match="empty batch"):
        model.train_on_batch(TOKEN_IDS[:0], np.ones(0))
    for actual, expected in zip(model.get_weights(), initial_weights, strict=True):
        np.testing.assert_array_equal(actual, expected)


def test_fused_lstm_disables_jit_compilation():
    model = build_model()
    with pytest.warns(UserWarning, match="jit_compile"):
        model.compile("adam", "mse", jit_compile=True)
    assert np.isfinite(model.train_on_batch(TOKEN_IDS, np.ones(3)))


def test_fused_lstm_matches_keras_after_training_saving_and_loading(tmp_path):
    fused_fit, keras_fit = (
        Trainer(partial(build_model, lstm_class), xla=False).fit(
            TOKEN_IDS, np.arange(3.0), epochs=5, seed=3
        )
        for lstm_class in (FusedLSTM, keras.layers.LSTM)
    )
    fused_fit.model.save(tmp_path / "model.keras")
    actual = keras.saving.load_model(tmp_path / "model.keras").predict(TOKEN_IDS, verbose=0)
    np.testing.assert_allclose(actual, keras_fit.predict(TOKEN_IDS), atol=1e-5)
