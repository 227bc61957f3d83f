"""The ONNX models that Microsoft's `speechmos` ships, whole or in parts."""

import os
from importlib.resources import files
from typing import Any

import numpy as np

from earbench.audio.arrays import Samples


class Graph:
    def __init__(self, path: str) -> None:
        import onnx

        shipped = onnx.load_from_string(files("speechmos").joinpath(path).read_bytes())
        self._model = onnx.shape_inference.infer_shapes(shipped)

    def weights(self, output: str) -> list[Samples]:
        """The constants of the node that gives this tensor."""
        from onnx.numpy_helper import to_array

        constants = {each.name: each for each in self._model.graph.initializer}
        (node,) = (node for node in self._model.graph.node if output in node.output)
        return [to_array(constants[name]) for name in node.input if name in constants]

    def part(self, inputs: list[str], outputs: list[str]) -> "Subgraph":
        from onnx.utils import Extractor

        part = Extractor(self._model).extract_model(inputs, outputs)
        # A part is given any number of frames or raters, whatever the whole model takes.
        part.graph.ClearField("value_info")
        for tensor in (*part.graph.input, *part.graph.output):
            tensor.type.tensor_type.ClearField("shape")
        return Subgraph(part.SerializeToString())


class Subgraph:
    """The nodes between some tensors of a graph, as a function."""

    def __init__(self, model: bytes) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        # It does not read this itself, and the service runs a process on each core.
        options.intra_op_num_threads = 1 if os.environ.get("OMP_NUM_THREADS") == "1" else 0
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
        self._inputs = [each.name for each in self._session.get_inputs()]

    def __call__(self, *inputs: Any) -> list[Samples]:
        arrays = (np.ascontiguousarray(each, np.float32) for each in inputs)
        return list(self._session.run(None, dict(zip(self._inputs, arrays, strict=True))))
