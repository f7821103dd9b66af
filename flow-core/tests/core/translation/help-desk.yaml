name: Help desk
system_prompt: You answer the phone for {{firm}}.
initial_node: welcome
agent_language: en
environment_variables: {firm: Larch & Co, API_KEY: sk-live-9f8e7d6c5b4a39281706, BASE: 'https://desk.invalid'}
actions:
  - id: open ticket
    name: Open a ticket
    method: POST
    url: '{{BASE}}/tickets?key={{API_KEY}}'
    headers: {Authorization: Bearer 4f9a8b7c6d5e4f3a2b1c0d9e}
    body_template: '{"topic": "{{topic}}"}'
    store_response_as: ticket
global_edges:
  - {id: hours, condition: The caller asks when the desk is open, target_node_id: 'on'}
  - {id: hang_up, condition: The caller wants to stop, target_node_id: goodbye}
nodes:
  - id: welcome
    name: Welcome
    static_text: This is {{firm}}. What has gone wrong, and for how many days?
    edges:
      - id: told
        condition: The caller has described the trouble
        target_node_id: triage
        input_schema:
          type: object
          properties:
            topic: {type: string, enum: [printer, login, 'no'], description: What has gone wrong}
            days: {type: integer}
          required: [topic, days]
  - id: triage
    name: Triage
    node_type: router
    edges:
      - {id: urgent, condition: It has gone on too long, guard: days > 3 and topic != 'printer', target_node_id: file}
      - {id: mild, condition: It can wait, guard: not (days > 3 and topic != 'printer'), target_node_id: advise}
  - id: file
    name: File it
    node_type: router
    actions: [{trigger_type: on_enter, action_id: open ticket}]
    edges:
      - {id: filed, condition: ticket.success is true, target_node_id: готово}
      - {id: refused, condition: ticket.success is false, target_node_id: sorry}
  - id: advise
    name: Advise
    instruction: |
      Give a tip about {{topic}}. {% if days > 1 %}Apologise for the wait.{% else %}Keep it light.{% endif %}
      Never read out {{API_KEY}}, or data such as {"a": 1}.
    edges:
      - {id: helped, condition: The tip has helped, target_node_id: goodbye}
      - {id: again, condition: It is another problem, target_node_id: welcome}
  - {id: 'on', name: Hours, static_text: We are open from nine to five.}
  - {id: готово, name: Filed, static_text: 'Your number is {{ticket.data.id}}.', is_final: true}
  - {id: sorry, name: Sorry, instruction: Say that the ticket could not be opened., is_final: true}
  - {id: goodbye, name: Goodbye, static_text: Goodbye., is_final: true}
