steps:
- type_text: {target: {test_id: id_username}, text: ana}
- type_text: {target: {test_id: id_password}, text: "{{secret:PASSWORD}}"}
- tap: Log in
- check: {shows: Log out}
