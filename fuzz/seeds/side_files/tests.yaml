file: shop.json
mode: playbook
mocks:
  find_parcel: {status: 404, headers: {a: b}, body: {found: false}, outcome: failure}
tests:
  - name: Every event
    conversation_id: c1
    variables: {name: Sam}
    steps:
      - {tool: note_problem, args: {problem: a flat}}
      - {ui: option_select, data: {id: a}, mocks: {book_redelivery: {outcome: timeout}}}
      - wait: 30
      - set: {name: null}
      - resume: {a: 1}
      - approve: "yes"
      - switch_flow: other
