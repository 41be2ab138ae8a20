//! Turns a schedule into a loop of AVX2 or AVX-512 instructions, one for each gate.
//!
//! Each turn of the loop reads the vector below, computes its row signals, runs the gates and stores one vector.
//! The signals of the two rows before it wait in memory, in areas that three pointers take turns at.

use fearless_simd::Level;
use iced_x86::{Code, Encoder, IcedError, Instruction, MemoryOperand, Register};
use memmap2::{Mmap, MmapMut};

use super::gates::{Op, ROW_SIGNALS};
use super::schedule::{GateInput, Schedule, ScheduledGate};

/// The arguments: the first vector, the second last vector, and room for the row areas and the slots.
type Function = unsafe extern "sysv64" fn(*mut u64, *const u64, *mut Spill);
const CELLS: Register = Register::RDI;
const END: Register = Register::RSI;
const SPILLS: Register = Register::RDX;
/// The areas of the rows above, level and below.
const ROWS: [Register; 3] = [Register::RCX, Register::R8, Register::R9];

/// Memory for the widest vector.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Spill {
    _rows: [u64; 8],
}

/// The registers and the opcodes of one width of vector.
struct InstructionSet {
    lanes: usize,
    first_register: Register,
    registers: usize,
    load: Code,
    store: Code,
    shift_left: Code,
    shift_right: Code,
    and: Code,
    or: Code,
    xor: Code,
    not_and: Code,
}

const AVX2: InstructionSet = InstructionSet {
    lanes: 4,
    first_register: Register::YMM0,
    registers: 16,
    load: Code::VEX_Vmovdqu_ymm_ymmm256,
    store: Code::VEX_Vmovdqu_ymmm256_ymm,
    shift_left: Code::VEX_Vpsllq_ymm_ymm_imm8,
    shift_right: Code::VEX_Vpsrlq_ymm_ymm_imm8,
    and: Code::VEX_Vpand_ymm_ymm_ymmm256,
    or: Code::VEX_Vpor_ymm_ymm_ymmm256,
    xor: Code::VEX_Vpxor_ymm_ymm_ymmm256,
    not_and: Code::VEX_Vpandn_ymm_ymm_ymmm256,
};

const AVX512: InstructionSet = InstructionSet {
    lanes: 8,
    first_register: Register::ZMM0,
    registers: 32,
    load: Code::EVEX_Vmovdqu64_zmm_k1z_zmmm512,
    store: Code::EVEX_Vmovdqu64_zmmm512_k1z_zmm,
    shift_left: Code::EVEX_Vpsllq_zmm_k1z_zmmm512b64_imm8,
    shift_right: Code::EVEX_Vpsrlq_zmm_k1z_zmmm512b64_imm8,
    and: Code::EVEX_Vpandq_zmm_k1z_zmm_zmmm512b64,
    or: Code::EVEX_Vporq_zmm_k1z_zmm_zmmm512b64,
    xor: Code::EVEX_Vpxorq_zmm_k1z_zmm_zmmm512b64,
    not_and: Code::EVEX_Vpandnq_zmm_k1z_zmm_zmmm512b64,
};

/// A circuit as machine code.
pub(super) struct Native {
    code: Mmap,
    pub lanes: usize,
    spills: usize,
}

impl Native {
    /// `None` if the level has neither set of instructions, or the system forbids making code.
    pub fn new(schedule: &Schedule, level: Level) -> Option<Self> {
        let set = if level.as_avx512().is_some() { AVX512 } else { level.as_avx2().and(Some(AVX2))? };
        let lanes = set.lanes;
        let bytes = Assembler { encoder: Encoder::new(64), length: 0, set, schedule }.assemble();
        let bytes = bytes.expect("every operand is of the kind that its instruction takes");
        let mut code = MmapMut::map_anon(bytes.len()).ok()?;
        code.copy_from_slice(&bytes);
        Some(Self { code: code.make_exec().ok()?, lanes, spills: 3 * ROW_SIGNALS + schedule.slots })
    }

    /// Advances all vectors but the first and the last.
    #[inline(always)]
    pub fn step(&self, cells: &mut [u64], spills: &mut Vec<Spill>) {
        assert!(cells.len() >= 3 * self.lanes && cells.len() & (self.lanes - 1) == 0);
        if spills.len() < self.spills {
            spills.resize(self.spills, Spill::default());
        }
        let end = cells[cells.len() - 2 * self.lanes..].as_ptr();
        // SAFETY: the code is a function of this type, in instructions that the `Level` proved the CPU to have. It
        // touches the vectors up to the one after `end` and the first `self.spills` spills, all checked just above.
        unsafe {
            std::mem::transmute::<*const u8, Function>(self.code.as_ptr())(cells.as_mut_ptr(), end, spills.as_mut_ptr())
        }
    }
}

/// Where an instruction finds a value.
#[derive(Clone, Copy)]
enum Operand {
    Register(Register),
    Memory(MemoryOperand),
}

/// Encodes a schedule, instruction by instruction.
struct Assembler<'a> {
    encoder: Encoder,
    length: u64,
    set: InstructionSet,
    schedule: &'a Schedule,
}

type Assembled = Result<(), IcedError>;

impl Assembler<'_> {
    fn assemble(mut self) -> Result<Vec<u8>, IcedError> {
        for (row, pointer) in ROWS.into_iter().enumerate() {
            self.emit(Instruction::with2(Code::Lea_r64_m, pointer, self.vector_at(SPILLS, row * ROW_SIGNALS)))?;
        }
        self.read_row(0)?;
        self.read_row(1)?;
        let top = self.length;
        self.read_row(2)?;
        let mut result = self.spare();
        for step in &self.schedule.steps {
            result = self.run(step)?;
        }
        self.emit(Instruction::with2(Code::Add_rm64_imm8, CELLS, 8 * self.set.lanes as i32))?;
        self.emit(Instruction::with2(self.set.store, self.vector_at(CELLS, 0), result))?;
        let [above, level, below] = ROWS;
        for (to, from) in [(Register::RAX, above), (above, level), (level, below), (below, Register::RAX)] {
            self.emit(Instruction::with2(Code::Mov_r64_rm64, to, from))?;
        }
        self.emit(Instruction::with2(Code::Cmp_r64_rm64, CELLS, END))?;
        self.emit(Instruction::with_branch(Code::Jb_rel32_64, top))?;
        self.emit(Ok(Instruction::with(Code::Retnq)))?;
        Ok(self.encoder.take_buffer())
    }

    /// Computes `row_signals` in the first registers, and stores those that later turns of the loop read.
    fn read_row(&mut self, row: usize) -> Assembled {
        let signals: [Register; ROW_SIGNALS] = std::array::from_fn(|signal| self.register(signal));
        let [west, cell, east, side_ones, side_twos, ones, twos] = signals;
        let InstructionSet { load, store, shift_left, shift_right, and, or, xor, .. } = self.set;
        self.emit(Instruction::with2(load, cell, self.vector_at(CELLS, row)))?;
        self.emit(Instruction::with3(shift_left, west, cell, 1))?;
        self.emit(Instruction::with3(shift_right, east, cell, 1))?;
        for (code, output, a, b) in [
            (xor, side_ones, west, east),
            (and, side_twos, west, east),
            (xor, ones, side_ones, cell),
            (and, twos, side_ones, cell),
            (or, twos, twos, side_twos),
        ] {
            self.emit(Instruction::with3(code, output, a, b))?;
        }
        for (signal, register) in signals.into_iter().enumerate() {
            let is_read =
                |row| self.schedule.steps.iter().any(|step| step.inputs.contains(&GateInput::Row { row, signal }));
            if is_read(0) || is_read(1) {
                self.emit(Instruction::with2(store, self.vector_at(ROWS[row], signal), register))?;
            }
        }
        Ok(())
    }

    /// Gives the register that the step's output is left in.
    fn run(&mut self, step: &ScheduledGate) -> Result<Register, IcedError> {
        let home = self.operand(GateInput::Slot(step.slot));
        let [a, b] = step.inputs.map(|place| self.operand(place));
        let output = if let Operand::Register(register) = home { register } else { self.spare() };
        // Only the second operand can be in memory.
        let (a, b) = if step.op == Op::AndNot || matches!(a, Operand::Memory(_)) { (b, a) } else { (a, b) };
        let a = match a {
            Operand::Register(register) => register,
            Operand::Memory(memory) => self.emit(Instruction::with2(self.set.load, output, memory)).and(Ok(output))?,
        };
        let code = match step.op {
            Op::And => self.set.and,
            Op::Or => self.set.or,
            Op::Xor => self.set.xor,
            Op::AndNot => self.set.not_and,
        };
        self.emit(match b {
            Operand::Register(b) => Instruction::with3(code, output, a, b),
            Operand::Memory(b) => Instruction::with3(code, output, a, b),
        })?;
        if let Operand::Memory(memory) = home {
            self.emit(Instruction::with2(self.set.store, memory, output))?;
        }
        Ok(output)
    }

    fn operand(&self, place: GateInput) -> Operand {
        match place {
            GateInput::Row { row: 2, signal } => Operand::Register(self.register(signal)),
            GateInput::Row { row, signal } => Operand::Memory(self.vector_at(ROWS[row], signal)),
            GateInput::Slot(slot) if slot < self.set.registers - 1 => Operand::Register(self.register(slot)),
            GateInput::Slot(slot) => Operand::Memory(self.vector_at(SPILLS, 3 * ROW_SIGNALS + slot)),
        }
    }

    fn register(&self, number: usize) -> Register {
        self.set.first_register + number as u32
    }

    /// The register for outputs whose slot is in memory.
    fn spare(&self) -> Register {
        self.register(self.set.registers - 1)
    }

    fn vector_at(&self, pointer: Register, index: usize) -> MemoryOperand {
        MemoryOperand::with_base_displ(pointer, (8 * self.set.lanes * index) as i64)
    }

    fn emit(&mut self, instruction: Result<Instruction, IcedError>) -> Assembled {
        self.length += self.encoder.encode(&instruction?, self.length)? as u64;
        Ok(())
    }
}
