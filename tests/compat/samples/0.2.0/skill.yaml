format: 1
goal: Tap More
platform: android
app: com.example.counter
start: com.example.counter
steps:
- tool: tap
  page: com.example.counter
  target:
    role: button
    label: More
  purpose: to tap
  expected_outcome: tap has worked
  signs:
  - changed: true
