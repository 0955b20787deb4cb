//! Solutions to both problems as a student might write them, each with one slip or none. They share no
//! code with the judge.

use std::collections::HashSet;

type Board = Vec<Vec<u8>>;

fn flips(board: &Board, own: u8, (row, column): (i32, i32), slip: &str) -> Vec<(i32, i32)> {
    let at = |(row, column): (i32, i32)| {
        let index = 8 * row + column;
        let is_inside = if slip == "wraps" {
            (0..64).contains(&index)
        } else {
            (0..8).contains(&row) && (0..8).contains(&column)
        };
        is_inside.then(|| board[index as usize / 8][index as usize % 8])
    };
    let mut all = Vec::new();
    for (down, right) in (0..9).map(|it| (it / 3 - 1, it % 3 - 1)).filter(|&it| it != (0, 0)) {
        let step = |count: i32| (row + count * down, column + count * right);
        let run = Vec::from_iter(
            (1..)
                .map(step)
                .take_while(|&it| at(it).is_some_and(|disc| disc != own && disc != b'-')),
        );
        let is_wanted = at((row, column)) == Some(b'-') && (slip != "one run" || all.is_empty());
        if is_wanted && at(step(run.len() as i32 + 1)) == Some(own) {
            all.extend(run);
        }
    }
    all
}

pub fn othello(input: &str, slip: &str) -> String {
    let (mut words, mut out) = (input.split_whitespace(), String::new());
    let other = |side: u8| b'B' + b'W' - side;
    for game in 0..words.next().unwrap().parse().unwrap() {
        out += if game > 0 && !slip.contains("blank") { "\n" } else { "" };
        let mut board: Board = words.by_ref().take(8).map(Vec::from).collect();
        let mut own = words.next().unwrap().as_bytes()[0];
        for command in words.by_ref().take_while(|&word| word != "Q") {
            let squares = (0..64)
                .map(|it| if slip == "by column" { (it % 8, it / 8) } else { (it / 8, it % 8) });
            let legal =
                Vec::from_iter(squares.filter(|&it| !flips(&board, own, it, slip).is_empty()));
            if let &[b'M', row, column] = command.as_bytes() {
                let square = (i32::from(row - b'1'), i32::from(column - b'1'));
                own = if legal.is_empty() && slip != "no pass" { other(own) } else { own };
                for index in flips(&board, own, square, slip)
                    .into_iter()
                    .chain([square])
                    .map(|it| 8 * it.0 + it.1)
                {
                    board[index as usize / 8][index as usize % 8] = own;
                }
                own = if legal.is_empty() && slip == "keeps turn" { own } else { other(own) };
                let [black, white] = [b'B', b'W']
                    .map(|side| board.concat().iter().filter(|&&it| it == side).count());
                let width = if slip == "no padding" { 1 } else { 2 };
                out += &format!("Black - {black:width$} White - {white:width$}\n");
            } else if legal.is_empty() {
                out += "No legal move.\n";
                own = if slip == "L passes" { other(own) } else { own };
            } else {
                let list = String::from_iter(
                    legal.iter().map(|(row, column)| format!("({},{}) ", row + 1, column + 1)),
                );
                out +=
                    &format!("{}\n", if slip == "space at end" { &list } else { list.trim_end() });
            }
        }
        out.extend(board.iter().map(|row| format!("{}\n", str::from_utf8(row).unwrap())));
        out += if slip == "blank after each" { "\n" } else { "" };
    }
    out
}

/// What a solution keeps of a board: all of it, unless its slip is to keep less.
fn fingerprint(board: &Board, slip: &str) -> Vec<u64> {
    let cells = board.concat();
    let spots = || (0..cells.len()).filter(|&it| cells[it] == b'+');
    let (row, column) = (|it| it / board.len(), |it| it % board.len());
    let hash = |base: u32| {
        cells.iter().fold(7_u32, |hash, &it| hash.wrapping_mul(base).wrapping_add(it.into()))
    };
    match slip {
        "counts" => {
            let mut counts = vec![0; 2 * board.len()];
            for spot in spots() {
                counts[row(spot)] += 1;
                counts[board.len() + column(spot)] += 1;
            }
            counts
        }
        "hash code" => vec![hash(31).into()],
        "other hash" => vec![hash(131).into()],
        "short hash" => vec![u64::from(crc32fast::hash(&cells) & 0xfff)],
        "xor" => vec![spots().fold(0, |bits, it| bits ^ (100 * row(it) + column(it) + 101)) as u64],
        "sum of squares" => vec![spots().map(|it| (it + 1).pow(2)).sum::<usize>() as u64],
        _ => spots().map(|it| it as u64).collect(),
    }
}

pub fn spot(input: &str, slip: &str) -> String {
    let (mut lines, mut out) = (input.lines(), String::new());
    while let Some(side @ 1..) = lines.next().map(|line| line.parse::<usize>().unwrap()) {
        let (mut board, mut winner) = (vec![vec![b'-'; side]; side], None);
        let kept = |board: &Board| fingerprint(board, slip);
        let mut seen =
            HashSet::<Vec<u64>>::from_iter((slip == "empty board").then(|| kept(&board)));
        for (line, number) in lines.by_ref().take(2 * side).zip(1..) {
            let [row, column] =
                [0, 1].map(|it| line.split(' ').nth(it).unwrap().parse::<usize>().unwrap());
            board[row - 1][column - 1] = *line.as_bytes().last().unwrap();
            if seen.contains(&kept(&board)) && (winner.is_none() || slip == "plays on") {
                winner = Some((1 + (number + usize::from(slip == "repeater wins")) % 2, number));
            }
            let mut turned = board.clone();
            for quarters in (0..4).take_while(|_| winner.is_none() || slip == "plays on") {
                seen.extend((quarters != 2 || slip != "no half turn").then(|| kept(&turned)));
                seen.extend(
                    (slip == "mirrors").then(|| kept(&turned.iter().rev().cloned().collect())),
                );
                turned = (0..side)
                    .map(|row| turned.iter().rev().map(|line| line[row]).collect())
                    .collect();
            }
        }
        out += &winner.map_or("Draw\n".into(), |(player, number)| {
            format!("Player {player} wins on move {number}\n")
        });
    }
    out
}
