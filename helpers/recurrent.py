"""Keras's LSTM for padded text, on TensorFlow's fused kernel: the same results, faster."""

from typing import Any

import keras
import tensorflow as tf


@keras.saving.register_keras_serializable("outbreak_signals")
class FusedLSTM(keras.layers.LSTM):
    """Run an LSTM over right-padded sequences as one TensorFlow operation.

    Keras builds its loop over the time steps from dozens of small operations, which are slow to
    compile and to run. XLA cannot compile the fused operation, so train with ``xla=False``.
    Without a mask, or with settings that the kernel lacks, the layer falls back to Keras's loop.

    Parameters
    ----------
    *args, **kwargs
        As for ``keras.layers.LSTM``, whose weights are interchangeable with this layer's.
    """

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.supports_jit = False

    def inner_loop(
        self, sequences: tf.Tensor, initial_state: Any, mask: Any, training: bool = False
    ) -> tuple[tf.Tensor, tf.Tensor, list[tf.Tensor]]:
        """Override Keras's loop; return the last output, all outputs and the final states."""
        if not tf.is_tensor(mask) or mask.shape.rank != 2 or not self._has_supported_settings():
            return super().inner_loop(sequences, initial_state, mask, training)
        mask = tf.cast(mask, "bool")
        lengths = tf.math.count_nonzero(mask, axis=1, dtype="int32")
        expected_mask = tf.sequence_mask(lengths, tf.shape(mask)[1])
        tf.debugging.assert_equal(mask, expected_mask, "FusedLSTM needs a right-padded mask.")
        # The kernel does not check this, and would return gradients from uninitialised memory.
        tf.debugging.assert_positive(tf.size(mask), "FusedLSTM got an empty batch in sequences.")

        def apply_direction(steps: tf.Tensor) -> tf.Tensor:
            return tf.reverse_sequence(steps, lengths, 1) if self.go_backwards else steps

        inputs, input_weights = self._project_inputs(sequences)
        states = self._compute_states(apply_direction(inputs), input_weights, *initial_state)
        final_states = [tf.gather(state, lengths, batch_dims=1) for state in states]
        outputs = apply_direction(states[0][:, 1:]) * tf.cast(mask, "float32")[..., None]
        last_output = tf.where(lengths[:, None] > 0, final_states[0], 0.0)
        if self.go_backwards:  # Keras expects these outputs from the last time step to the first
            outputs = tf.reverse(outputs, [1])
        return last_output, outputs, final_states

    def _has_supported_settings(self) -> bool:
        return (
            self.activation == keras.activations.tanh
            and self.recurrent_activation == keras.activations.sigmoid
            and self.use_bias
            and self.compute_dtype == "float32"
            and not (self.dropout or self.recurrent_dropout)
            and self.zero_output_for_mask == self.return_sequences  # as Bidirectional sets it
        )

    def _project_inputs(self, sequences: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        """Return inputs and their weights. Wide inputs are projected first, all steps at once."""
        input_width, gate_width = self.cell.kernel.shape
        if input_width <= gate_width:
            return sequences, self.cell.kernel
        return tf.tensordot(sequences, self.cell.kernel, 1), tf.eye(gate_width)

    def _compute_states(
        self,
        inputs: tf.Tensor,
        input_weights: tf.Tensor,
        initial_hidden: tf.Tensor,
        initial_cell: tf.Tensor,
    ) -> list[tf.Tensor]:
        """Return the hidden and cell states, initial ones first: batch × (1 + steps) × units."""
        weights = tf.concat([input_weights, self.cell.recurrent_kernel, self.cell.bias[None]], 0)
        input_gate, forget_gate, candidate, output_gate = tf.split(weights, 4, axis=1)
        weights = tf.concat([input_gate, candidate, forget_gate, output_gate], 1)  # BlockLSTM order
        zero_peepholes = dict.fromkeys(["wci", "wcf", "wco"], tf.zeros(self.units))
        result = tf.raw_ops.BlockLSTM(
            seq_len_max=tf.shape(inputs, "int64")[1],
            x=tf.transpose(inputs, (1, 0, 2)),
            h_prev=initial_hidden,
            cs_prev=initial_cell,
            w=weights[:-1],
            b=weights[-1],
            forget_bias=0,
            cell_clip=-1,  # no clipping
            **zero_peepholes,
        )
        hidden_states = tf.concat([initial_hidden[None], result.h], 0)
        cell_states = tf.concat([initial_cell[None], result.cs], 0)
        return [tf.transpose(states, (1, 0, 2)) for states in (hidden_states, cell_states)]
