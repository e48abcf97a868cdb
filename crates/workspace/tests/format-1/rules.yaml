rules:
  padded: {source: id, transform: {padLeft: {width: 5, with: "0"}}}
