from earbench.tables import TableOptions, read_table


def read(content, name="t.csv", **options):
    data = content.encode() if isinstance(content, str) else content
    return read_table(data, name, TableOptions(**options))


def votes_of(table):
    votes = table.votes
    names = [table.items[index].name for index in votes.item]
    return list(zip(names, votes.listener.tolist(), votes.value.tolist(), strict=True))
