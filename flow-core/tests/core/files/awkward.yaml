%YAML 1.1
---
# Every way of writing YAML that export has to cope with.

# The first step.
initial_state: greet   # spaced out
shared: &shared
    voice: &voice 'calm'
    tools: &tools [look_up, "hang up"]
on: 12:30
when: 2024-05-20
? explicit
: - 0x1F
  - !!str 7
states:

  greet:
    <<: *shared
    voice: warm
    agent:
      prompt: |  # what to say
        Hello {name}.
      
          - indented

        Bye
      tools: *tools
      # the end of the agent

  # ---- later ----

  ask:
    extra: 1
    <<: [*shared, {inline: &inner 1}]
    folded: >-
      one two
      three

        set apart
      four
    kept: |+
      text

    signed: |2
        deep
      shallow
    blank: |
    plain: one two
      three

      four
    single: 'it''s
      here'
    double: "\u2014 one\n\
      two\
      \ three"
    below:
      its own line
    empty:
    list:
    - - nested
      - {a: 1, "b":2, c, d: }
    -
      own: line
    -   wide: *voice
        # inside
        again: *inner
    -
    - [pair: 1, [], {}, ]
    - &item
      x: y
    - *item
    wrapped: [
      one, # first
      # above
      two
    ]
    twice: 1
    twice: 2
definitionJson: '{"a": [1, {"b": "c"}]}'
last: >
  the end
