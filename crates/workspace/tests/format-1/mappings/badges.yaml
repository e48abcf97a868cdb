target: badge
mappings:
  - {target: code, use: padded}
