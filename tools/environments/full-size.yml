# What `./dev full-size` needs to fetch, export and run real models.
name: onnxlint-full-size
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pytorch-cpu=2.13
  - transformers=5.17
  - torchvision=0.28
  - huggingface_hub=1.32
  - sympy=1.14
  - pytest=9.1
  - pip
  - pip:
      - -r oracles.txt
      - onnxscript==0.7.2  # conda-forge's is too old for this PyTorch
