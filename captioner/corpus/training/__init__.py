"""Fine-tuning: what to train on, how, and the run itself. Only `learner`, `loop` and `machine` import torch."""
