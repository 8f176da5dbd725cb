"""All that Palace keeps in SQLite: every statement, the migrations, and each stored key as a typed slot."""
