# What the list in `crossexam teach` says of each lesson, in the list's order. A topic must not give the answer away.
# `age` is the youngest that it suits, and `minutes` allows for both votes and some talk.
#
# A file of this form named lessons.yaml in your config folder lists your own lessons, by their sessions' ids.

- { session: venus-day, topic: Space, age: 10, minutes: 25 }
- { session: great-wall, topic: Geography, age: 10, minutes: 25 }
- { session: bat-facts, topic: Animals, age: 9, minutes: 25 }
- { session: europa-ocean, topic: Space, age: 12, minutes: 30 }
- { session: moon-repairs, topic: News, age: 9, minutes: 20 }
- { session: viking-helmets, topic: History, age: 12, minutes: 30 }
- { session: rents-doubled, topic: Money, age: 11, minutes: 25 }
- { session: bridge-closed, topic: Local news, age: 10, minutes: 25 }
- { session: library-quote, topic: Politics, age: 11, minutes: 25 }
- { session: pool-vote, topic: Local news, age: 12, minutes: 35 }
- { session: bell-inventor, topic: History, age: 11, minutes: 30 }
