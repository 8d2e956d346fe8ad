"""The peer of `helpers.training.Trainer`. Call `configure_tensorflow` before importing this."""

import time
from collections.abc import Callable, Iterable
from typing import Any

import keras
import numpy as np
import pandas as pd

from helpers.training import Fit, Inputs


class KerasTrainer:
    """Implement `Trainer`'s interface with ``model.fit``, as the Keras tutorials use it.

    `xla` is ignored, because Keras decides whether to use XLA.
    """

    def __init__(
        self, build: Callable[[], keras.Model], batch_size: int = 32, xla: bool = True
    ) -> None:
        self.build = build
        self.batch_size = batch_size

    def fit(
        self,
        x: Inputs,
        y: np.ndarray,
        *,
        seed: int,
        validation: tuple[Inputs, np.ndarray] | None = None,
        patience: int | None = None,
        pretrained: Iterable[keras.layers.Layer] = (),
        **fit_options: Any,
    ) -> Fit:
        """Train a new model, like `Trainer.fit`. `fit_options` are passed to ``model.fit``."""
        keras.utils.set_random_seed(seed)
        model = self.build()
        start_time = time.perf_counter()
        for layer in pretrained:
            model.get_layer(layer.name).set_weights(layer.get_weights())
        callbacks = []
        if patience:
            monitor = "val_loss" if validation else "loss"
            callbacks.append(
                keras.callbacks.EarlyStopping(monitor, patience=patience, restore_best_weights=True)
            )
        history = model.fit(
            x,
            y,
            batch_size=self.batch_size,
            validation_data=validation,
            callbacks=callbacks,
            verbose=0,
            **fit_options,
        ).history
        seconds = time.perf_counter() - start_time
        return Fit(model, pd.DataFrame(history), seconds, self)  # type: ignore[arg-type]

    def predict(self, model: keras.Model, x: Inputs) -> np.ndarray:
        """Return the outputs of `model` for `x`."""
        return model.predict(x, verbose=0)
