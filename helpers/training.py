"""The book's one trainer: the computation of ``model.fit`` without its overhead.

On small data ``model.fit`` spends most of its time in Python, between batches, and retraces for
every new model. A `Trainer` compiles the loop over batches once, then copies each new model's
initial weights into that compiled loop.
"""

import random
import threading
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any
from unittest.mock import patch

import keras
import numpy as np
import pandas as pd

from helpers.runtime.backend import freeze_loaded_objects, release_memory
from helpers.runtime.compiled_model import CompiledModel, Inputs, prepare_data
from helpers.runtime.progress import track_progress

# Fits share a compiled model and patch `random.randint`, so only one thread may run at a time.
_lock = threading.RLock()


@dataclass
class Fit:
    """The result of `Trainer.fit`.

    Attributes
    ----------
    model : keras.Model
        Shares no state with other fits.
    history : DataFrame
        "loss" by epoch, and "val_loss" if there were validation data.
    seconds : float
        Duration of the epochs, including any compilation.
    trainer : Trainer
    """

    model: keras.Model
    history: pd.DataFrame
    seconds: float
    trainer: "Trainer"

    def predict(self, x: Inputs) -> np.ndarray:
        """Return the outputs of `model`, one row per row of `x`."""
        return self.trainer.predict(self.model, x)


class Trainer:
    """Train any number of models of one architecture, compiling only for the first.

    Parameters
    ----------
    build : callable
        Returns a new model on which ``compile`` has set the loss and the optimiser. Its weights
        may differ from call to call; its layers and settings may not.
    batch_size : int
        Rows per gradient step.
    xla : bool
        Whether to compile with XLA, which is slower where large matrix products dominate.

    Raises
    ------
    RuntimeError
        If Keras's back end is not TensorFlow.
    ValueError
        If a layer uses batch statistics, as batch normalisation does.
    """

    def __init__(
        self, build: Callable[[], keras.Model], batch_size: int = 32, xla: bool = True
    ) -> None:
        if (backend := keras.backend.backend()) != "tensorflow":
            raise RuntimeError(
                f"Trainer needs Keras's TensorFlow back end; got {backend!r}. Set the environment "
                "variable KERAS_BACKEND=tensorflow before Keras is first imported."
            )
        self.build, self.batch_size, self.xla = build, batch_size, xla
        with _lock:
            freeze_loaded_objects()
            self._compiled = CompiledModel(build(), batch_size, xla)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the constructor arguments; each worker retraces `tf.function`."""
        return Trainer, (self.build, self.batch_size, self.xla)

    def fit(
        self,
        x: Inputs,
        y: np.ndarray,
        *,
        epochs: int,
        seed: int,
        validation: tuple[Inputs, np.ndarray] | None = None,
        patience: int | None = None,
        class_weight: Mapping[int, float] | None = None,
        shuffle: bool = True,
        pretrained: Iterable[keras.layers.Layer] = (),
    ) -> Fit:
        """Train a new model. The same arguments always give the same weights.

        Parameters
        ----------
        x, y : ndarray
            Inputs and targets, one row per sample. `x` may be a list or dict of arrays.
        epochs : int
            Maximum number of epochs.
        seed : int
            Random seed for the initial weights, dropout and shuffling.
        validation : tuple, optional
            Held-out ``(x, y)``, evaluated after each epoch.
        patience : int, optional
            Stop after this many epochs without a lower loss (on `validation`, if given), and keep
            the best epoch's weights.
        class_weight : mapping of int to float, optional
            Loss weight by class label; 1 for a label that is absent.
        shuffle : bool
            Whether to permute the rows in each epoch.
        pretrained : iterable of keras.layers.Layer
            Each initialises the new model's layer of the same name.

        Returns
        -------
        Fit
            Has `model`, `history` (losses by epoch), `seconds` and ``predict(x)``.

        Raises
        ------
        ValueError
            If the row counts differ or are 0, or a value is not finite.
        FloatingPointError
            If the loss becomes NaN or infinite.
        """
        x, y = prepare_data(x, y)
        validation = prepare_data(*validation) if validation else None
        sample_weights = _compute_sample_weights(y, class_weight)
        monitored_metric = "val_loss" if validation else "loss"
        rng = np.random.default_rng(seed)
        history: list[dict[str, float]] = []
        best_loss, best_epoch, best_weights = np.inf, 0, None

        with _lock:
            model = self._build_model(seed, pretrained)
            self._compiled.reset_state(model)
            start_time = time.perf_counter()
            for epoch in track_progress(range(epochs), "Training"):
                row_order = rng.permutation(len(y)) if shuffle else np.arange(len(y))
                losses = {"loss": self._compiled.train_epoch(x, y, sample_weights, row_order)}
                if validation:
                    losses["val_loss"] = self._compiled.compute_loss(*validation)
                history.append(losses)
                loss = losses[monitored_metric]
                if not np.isfinite(loss):
                    raise FloatingPointError(
                        f"{monitored_metric} became {loss} in epoch {epoch + 1}. "
                        "Scale the inputs or lower the learning rate."
                    )
                if patience is None:
                    continue
                if loss < best_loss:
                    best_loss, best_epoch = loss, epoch
                    best_weights = self._compiled.model.get_weights()
                elif epoch - best_epoch >= patience:
                    break
            model.set_weights(best_weights or self._compiled.model.get_weights())
            seconds = time.perf_counter() - start_time

        release_memory()
        epoch_index = pd.RangeIndex(1, len(history) + 1, name="epoch")
        return Fit(model, pd.DataFrame(history, epoch_index), seconds, self)

    def predict(self, model: keras.Model, x: Inputs) -> np.ndarray:
        """Return the outputs of `model`, which has this architecture, for `x` without retracing."""
        with _lock:
            self._compiled.load_weights(model)
            return self._compiled.compute_outputs(x)

    def _build_model(self, seed: int, pretrained: Iterable[keras.layers.Layer]) -> keras.Model:
        """Return a new model, initialised from `seed` and the `pretrained` layers."""
        # Keras seeds its initialisers and dropout with random.randint. A private generator is
        # isolated from other threads, such as a Dask worker's. keras.utils.set_random_seed is not,
        # and it clears TensorFlow's cache of optimised graphs, which costs up to 1 s per fit.
        with patch.object(random, "randint", random.Random(seed).randint):
            model = self.build()
        for layer in pretrained:
            model.get_layer(layer.name).set_weights(layer.get_weights())
        return model


def _compute_sample_weights(y: np.ndarray, class_weight: Mapping[int, float] | None) -> np.ndarray:
    """Return one loss weight per row of `y`, which holds labels or one-hot rows."""
    if class_weight is None:
        return np.ones(len(y), "float32")
    is_one_hot = y.ndim == 2 and y.shape[1] > 1
    labels = y.argmax(axis=1) if is_one_hot else y.ravel()
    return np.array([class_weight.get(int(label), 1.0) for label in labels], "float32")
