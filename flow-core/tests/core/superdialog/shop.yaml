system_prompt: Take orders. {{ env.API_KEY }}
initial_node: greet
environment_variables: {SHOP: Corner, API_KEY: written-in-file}
actions:
  - id: sign_in
    name: Sign in
    method: POST
    url: http://localhost/sign-in
    body: {till: '007', pin: '0042', key: '{{API_KEY}}'}
    string_fields: [pin]
    store_response_as: session
    run_once: true
    env_updates: [{env_key: PASS, result_path: data.access_token}]
  - id: stock
    name: Look up the stock
    method: GET
    url: http://localhost/stock/{{size}}
    headers: {Authorization: 'Bearer {{PASS}}'}
    condition: '{{size}}'
    store_response_as: stock
global_edges:
  - {id: hours, condition: Asks when the shop is open, target_node_id: opening}
nodes:
  - id: greet
    name: Greet
    static_text: Welcome to {{SHOP}}.
    edges:
      - {id: begin, condition: Wants to order, target_node_id: ask}
      - {id: repeat, condition: Did not hear, target_node_id: greet}
  - id: ask
    name: Ask
    instruction: 'Agent says: Which size?'
    max_turns: '2'
    completion_criteria: [{key: size, description: A size}]
    actions: [{trigger: on_enter, action_id: sign_in}]
    edges:
      - id: sized
        condition: Gives a size
        target_node_id: check
        input_schema: {type: object, properties: {size: {type: string}}, required: [size]}
      - {id: give_up, condition: Gives none, target_node_id: bye, is_fallback: true}
  - id: check
    name: Check the stock
    actions: [{trigger: on_enter, action_id: stock}]
    edges:
      - {id: in_stock, condition: There is some, guard: stock.data.left > 0, target_node_id: thank}
      - {id: sold_out, condition: 'stock.data.left == 0, so apologise', target_node_id: bye}
  - id: thank
    name: Thank
    instruction: "'One {{size}}, coming up.'\nProceed immediately."
    edges:
      - {id: thanked, condition: Always, target_node_id: more}
  - id: more
    name: More
    static_text: Anything else?
    instruction: >-
      Offer more, such as {{ (stock.data.extras|selectattr('kind', 'equalto', 'sauce')|first).label }}.
      Never say {{API_KEY|lower}} or {{PASS|lower}}.
    edges:
      - {id: another, condition: Wants more, target_node_id: ask}
      - {id: done, condition: Wants no more, target_node_id: bye}
  - {id: opening, name: Opening hours, static_text: Nine to five.}
  - {id: bye, name: Bye, static_text: Goodbye., is_final: true}
