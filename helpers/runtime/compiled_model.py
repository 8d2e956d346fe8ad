"""The TensorFlow graphs behind `training.Trainer`: traced once, reused for each model's weights."""

import math
from collections.abc import Callable
from typing import Any

import keras
import numpy as np
import tensorflow as tf

# One array, or a list or dict of arrays for a model with several inputs.
type Inputs = Any

# The training graph's input is padded to this many rows, so a new data size needs no retracing.
ROWS_PER_CALL = 512


class CompiledModel:
    """One Keras model with its traced training, loss and inference functions. Not thread-safe.

    Parameters
    ----------
    model : keras.Model
        Has a loss and an optimiser. Its variables are overwritten.
    batch_size : int
        Rows per gradient step.
    xla : bool
        Whether XLA compiles the training loop.

    Raises
    ------
    ValueError
        If a layer uses batch statistics.
    """

    def __init__(self, model: keras.Model, batch_size: int, xla: bool) -> None:
        _reject_batch_statistics(model)
        self.model = model
        self._batch_size = batch_size
        self._batches_per_call = max(1, ROWS_PER_CALL // batch_size)
        self._optimizer = model.optimizer
        self._optimizer.build(model.trainable_variables)
        self._initial_optimizer_state = [variable.numpy() for variable in self._optimizer.variables]
        self._train_function = tf.function(self._train_batches, jit_compile=xla, autograph=False)
        self._loss_function = tf.function(
            lambda y, outputs: model.compute_loss(y=y, y_pred=outputs, training=False),
            reduce_retracing=True,
            autograph=False,
        )
        self._predict_function: Callable[[Inputs], tf.Tensor] | None = None

    def reset_state(self, source: keras.Model) -> None:
        """Prepare for a new fit: copy all variables of `source`, and reset the optimiser.

        Parameters
        ----------
        source : keras.Model
            Has the same architecture. Its variables include dropout's random state.
        """
        _assign_variables(self.model.variables, source.variables)
        _assign_variables(self._optimizer.variables, self._initial_optimizer_state)

    def load_weights(self, source: keras.Model) -> None:
        """Copy the weights of `source`.

        Parameters
        ----------
        source : keras.Model
            Has the same architecture.
        """
        _assign_variables(self.model.weights, source.weights)

    def train_epoch(
        self, x: Inputs, y: np.ndarray, sample_weights: np.ndarray, row_order: np.ndarray
    ) -> float:
        """Take one gradient step per batch.

        Parameters
        ----------
        x, y : ndarray
            Output of `prepare_data`.
        sample_weights, row_order : ndarray
            One loss weight per row, and the row indices in training order.

        Returns
        -------
        float
            Mean loss per row.
        """
        padded_shape = (self._batches_per_call, self._batch_size)
        capacity = math.prod(padded_shape)
        total_loss = 0.0
        for offset in range(0, len(row_order), capacity):
            row_indices = row_order[offset : offset + capacity]
            batches = _select_rows((x, y, sample_weights), np.resize(row_indices, padded_shape))
            mask = (np.arange(capacity) < len(row_indices)).astype("float32").reshape(padded_shape)
            batch_count = np.array(math.ceil(len(row_indices) / self._batch_size), "int32")
            total_loss += float(self._train_function(*batches, mask, batch_count))
        return total_loss / len(row_order)

    def compute_outputs(self, x: Inputs) -> np.ndarray:
        """Run the model in inference mode.

        Parameters
        ----------
        x : array-like, or list or dict of array-like
            One row per sample.

        Returns
        -------
        ndarray
            One row of outputs per sample.
        """
        x = keras.tree.map_structure(_convert_to_array, x)
        if self._predict_function is None:
            input_spec = keras.tree.map_structure(
                lambda array: tf.TensorSpec((None, *array.shape[1:]), array.dtype), x
            )
            self._predict_function = tf.function(
                lambda inputs: self.model(inputs, training=False),
                input_signature=[input_spec],
                autograph=False,
            )
        offsets = range(0, len(keras.tree.flatten(x)[0]), ROWS_PER_CALL)
        chunks = (_select_rows(x, slice(offset, offset + ROWS_PER_CALL)) for offset in offsets)
        return np.concatenate([self._predict_function(chunk) for chunk in chunks])

    def compute_loss(self, x: Inputs, y: np.ndarray) -> float:
        """Evaluate the model in inference mode.

        Parameters
        ----------
        x, y : ndarray
            Output of `prepare_data`.

        Returns
        -------
        float
            Mean loss per row.
        """
        return float(self._loss_function(y, self.compute_outputs(x)))

    def _train_batches(
        self,
        x: Inputs,
        y: tf.Tensor,
        sample_weights: tf.Tensor,
        mask: tf.Tensor,
        batch_count: tf.Tensor,
    ) -> tf.Tensor:
        """Train on the first `batch_count` batches, and return the loss summed over their rows."""

        def train_batch(index: tf.Tensor, total_loss: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
            # `mask` is 0 for padding, so a short last batch is averaged over its real rows alone.
            row_count = tf.reduce_sum(mask[index])
            weights = sample_weights[index] * mask[index] * self._batch_size / row_count
            with tf.GradientTape() as tape:
                outputs = self.model(_select_rows(x, index), training=True)
                loss = self.model.compute_loss(y=y[index], y_pred=outputs, sample_weight=weights)
            variables = self.model.trainable_variables
            self._optimizer.apply(tape.gradient(loss, variables), variables)
            return index + 1, total_loss + loss * row_count

        _, total_loss = tf.while_loop(lambda index, _: index < batch_count, train_batch, (0, 0.0))
        return total_loss


def prepare_data(x: Inputs, y: np.ndarray) -> tuple[Inputs, np.ndarray]:
    """Validate inputs and targets, and convert them to the dtypes of the graphs.

    Parameters
    ----------
    x, y : array-like
        One row per sample. `x` may be a list or dict of arrays.

    Returns
    -------
    tuple
        `x` and `y`, with integers as int32 and all other values as float32.

    Raises
    ------
    ValueError
        If the row counts differ or are 0, or a value is not finite.
    """
    x, y = keras.tree.map_structure(_convert_to_array, x), _convert_to_array(y)
    for name, arrays in {"x": x, "y": y}.items():
        for array in keras.tree.flatten(arrays):
            if len(array) != len(y) or len(y) == 0:
                raise ValueError(
                    "x and y must have the same row count, >= 1; "
                    f"got {len(array)} input rows and {len(y)} targets."
                )
            if invalid_count := np.count_nonzero(~np.isfinite(array)):
                raise ValueError(
                    f"{name} has {invalid_count} missing or infinite values. "
                    "Drop or fill those rows."
                )
    return x, y


def _convert_to_array(values: Any) -> np.ndarray:
    array = np.asarray(values)
    return array.astype("int32" if array.dtype.kind in "iu" else "float32", copy=False)


def _select_rows(arrays: Inputs, indices: Any) -> Inputs:
    return keras.tree.map_structure(lambda array: array[indices], arrays)


def _assign_variables(variables: list[keras.Variable], values: list[Any]) -> None:
    for variable, value in zip(variables, values, strict=True):
        variable.assign(value)


def _reject_batch_statistics(model: keras.Model) -> None:
    """Raise ValueError if a layer mixes the rows of a batch: padding would change its result."""
    for layer in model.layers:
        if isinstance(layer, keras.Model):
            _reject_batch_statistics(layer)
        if isinstance(layer, keras.layers.BatchNormalization) or layer.activity_regularizer:
            raise ValueError(
                f"Layer {layer.name!r} uses statistics of the whole batch, which Trainer's "
                "padding would change. Train this model with model.fit."
            )
