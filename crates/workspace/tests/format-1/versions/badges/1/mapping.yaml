target: badge
mappings:
  - {target: code, source: id}
