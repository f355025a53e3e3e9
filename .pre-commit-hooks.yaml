- id: inkout-scan
  name: inkout scan
  description: Stops personal data and secrets in text files, documents and screenshots.
  entry: inkout scan
  language: python
  # One process, so that the model loads once.
  require_serial: true
