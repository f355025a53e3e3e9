name: inkout
version: 0.1.0
description: Masks personal data in everything that goes to a model provider, and restores it on this machine.
