use_default_settings: true

server:
  # The limiter would allow four JSON requests an hour. Only Footnote can reach this server.
  limiter: false

search:
  formats: [html, json]
