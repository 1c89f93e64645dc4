"""Rewrites Moonshine's decoder so that it runs faster. That is done once, as it is installed."""

from contextlib import suppress
from pathlib import Path

from companion.errors import CompanionError
from companion.files import write_whole
from companion.voice.child import Child


def quick_decoder(published: Path) -> Path:
    """It is made now, if an earlier release installed the model. Where it cannot be, as in a
    read-only folder, the published one serves."""
    quick = published.with_name(".quick-decoder.onnx")
    if not quick.exists():
        with suppress(CompanionError):  # In a process of its own, which gives its memory back.
            Child(f"{__name__}:write_quick_decoder", published, quick, patience=300).close()
    return quick if quick.exists() else published


def write_quick_decoder(decoder: Path, target: Path) -> None:
    """As published, the decoder turns its 14 million output weights into floats for every token.
    Multiplying them as integers makes a step three times as fast, and doing so after its two
    branches join keeps one copy of them."""
    import onnx

    model = onnx.load(decoder)
    (choice,) = (node for node in model.graph.node if node.op_type == "If")
    for branch in choice.attribute:  # with the cache, and without
        made_by = {node.output[0]: node for node in branch.g.node}
        multiply = made_by["logits"]
        widen = made_by[multiply.input[1]]
        transpose = made_by[widen.input[0]]
        branch.g.output[0].CopyFrom(onnx.ValueInfoProto(name=multiply.input[0]))
        for node in (multiply, widen, transpose):
            branch.g.node.remove(node)
    # The branches share these weights, so the last one's `widen` and `transpose` serve for both.
    choice.output[0] = "last_layer"
    multiply = onnx.helper.make_node(
        "DynamicQuantizeMatMul", ["last_layer", *widen.input], ["logits"], domain="com.microsoft"
    )
    model.graph.node.extend([transpose, multiply])
    model.opset_import.append(onnx.helper.make_opsetid("com.microsoft", 1))
    write_whole(target, model.SerializeToString())
