about: forbids new files named as a copy of another, such as `cart_v2` or `CartNew`
fix: Change the file that is there.
paths: [$code]
except: [migrations/]
checks:
  - {check: filename, forbid: ['(?:[a-z0-9][_-](?:v2|new|old|fixed|backup|improved)|[a-z](?:V2|New|Old|Fixed|Improved))\.\w+$']}
bad: [{path: cart_v2.py}, {path: src/CartFixed.tsx}]
good: [{path: renew.py}, {path: new_cart.py}]
