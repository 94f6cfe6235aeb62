# How much each built-in model's reading counts beside the network's. README.md gives the method.
HuggingFaceTB/SmolLM3-3B: { network: 1, reader: 0.8, fade: 1 }
HuggingFaceTB/SmolLM2-1.7B-Instruct: { network: 1, reader: 0 }
HuggingFaceTB/SmolLM2-360M-Instruct: { network: 1, reader: 0 }
HuggingFaceTB/SmolLM2-135M-Instruct: { network: 1, reader: 0 }
